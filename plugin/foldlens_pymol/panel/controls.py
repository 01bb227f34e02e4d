"""Small widgets that the tabs share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pymol.Qt import QtCore, QtWidgets


def button(text: str, action: Callable[[], object], tip: str = "", checkable: bool = False) -> Any:
    widget = QtWidgets.QPushButton(text)
    widget.setCheckable(checkable)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda *_: action())
    return widget


def text_label(text: str = "") -> Any:
    """It wraps, and shows a file's name as text even if that looks like HTML."""
    label = QtWidgets.QLabel(text)
    label.setTextFormat(QtCore.Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setTextInteractionFlags(QtCore.Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def text_box() -> Any:
    box = QtWidgets.QPlainTextEdit()
    box.setReadOnly(True)
    box.setSizePolicy(QtWidgets.QSizePolicy.Policy.Expanding, QtWidgets.QSizePolicy.Policy.Ignored)
    return box


def set_text(box: Any, text: str) -> None:
    """Leaves the reader's place alone if the text is the same."""
    if box.toPlainText() != text:
        box.setPlainText(text)


def row(*parts: Any) -> Any:
    """Widgets side by side. A string is a label, and None is stretch."""
    layout = QtWidgets.QHBoxLayout()
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(QtWidgets.QLabel(part) if isinstance(part, str) else part)
    return layout


def column(parent: Any, *parts: Any) -> Any:
    """Lay out `parent` with these widgets and layouts, top to bottom."""
    layout = QtWidgets.QVBoxLayout(parent)
    layout.setContentsMargins(6, 6, 6, 6)
    layout.setSpacing(4)
    for part in parts:
        (layout.addLayout if isinstance(part, QtWidgets.QLayout) else layout.addWidget)(part)
    return layout


class Choice(QtWidgets.QComboBox):
    """A drop-down list of values with titles. `action` hears only of the user's own choices."""

    def __init__(self, titles: Mapping[Any, str], action: Callable[[Any], object]) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self._titles: dict[Any, str] = {}
        self.offer(titles)
        self.activated.connect(lambda *_: action(self.value))

    @property
    def value(self) -> Any:
        return list(self._titles)[self.currentIndex()] if self._titles else None

    def offer(self, titles: Mapping[Any, str]) -> None:
        """Replace the list, keeping the current value if it is still there."""
        if list(titles.items()) != list(self._titles.items()):
            current, self._titles = self.value, dict(titles)
            self.clear()
            self.addItems(list(titles.values()))
            self.choose(current)

    def choose(self, value: Any) -> None:
        if value in self._titles:
            self.setCurrentIndex(list(self._titles).index(value))
