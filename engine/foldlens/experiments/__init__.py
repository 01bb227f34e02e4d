"""Each experiment is one function from a request to events, which every interface calls."""
