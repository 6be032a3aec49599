"""A saved model of XGBoost, LightGBM or CatBoost that a visitor sent."""

from explorer.adoption.files import read_bytes
from explorer.app.own.data import UPLOADED, ModelFile, OwnData
from explorer.app.screen import Act, Patch


def upload(act: Act) -> Patch | None:
    if act.file is None or isinstance(act.file.content, str):
        return None
    OwnData.of(act.own).model = ModelFile(act.file.name, read_bytes(act.file.content))
    # We do not know which rows it has seen, so none is held out unless that is asked for.
    kept = {
        key: act.link[key]
        for key in ("data", "x", "y", "rows", "noise", "data-seed")
        if key in act.link
    }
    return Patch(open=kept | {"view": "grow", "model": UPLOADED, "columns": "all", "test": "0"})
