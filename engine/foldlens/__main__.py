from foldlens.cli.main import main

main()
