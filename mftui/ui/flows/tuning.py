"""The dialog that starts auto-tune, a search for better settings of the model."""

from mftui.errors import MftuiError
from mftui.ui.dialogs.basic import Menu
from mftui.ui.frame import Frame
from mftui.ui.widgets.spans import Span

BUDGETS = {"15 seconds": 15, "1 minute": 60, "5 minutes": 300, "30 minutes": 1800}


async def auto_tune(frame: Frame) -> None:
    await frame.action_show("settings")
    if frame.background.running("data"):
        raise MftuiError("The ratings are still being read; try again in a moment")
    model = frame.session.tuning.recipe().model
    text = f"Search the settings of {model} on held-out ratings, and use the best. For how long?"
    choices = [([Span(label)], seconds) for label, seconds in BUDGETS.items()]
    _, seconds = await frame.ask(Menu("Auto-tune", choices, {"enter": "start"}, 1, text))
    frame.background.auto_tune(seconds)
