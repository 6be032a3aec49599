"""A saved model of XGBoost, LightGBM or CatBoost, which is kept with the table that it is for."""

from dataclasses import replace

from explorer.app.own.data import UPLOADED, OwnData
from explorer.app.own.upload import ModelFile
from explorer.app.screen import Act, Patch
from explorer.engine.errors import InputError


def upload(act: Act) -> Patch | None:
    if act.file is None or isinstance(act.file.content, str):
        return None
    own, model = OwnData.of(act.own), ModelFile.of(act.file.name, act.file.content)
    if own.upload is None or act.link.get("data") != UPLOADED:
        raise InputError("This is a saved model. Upload its table first, then choose Model file.")
    own.upload = replace(own.upload, model=model)
    plotted = {key: act.link[key] for key in ("data", "x", "y") if key in act.link}
    # We do not know which rows it has seen, so none is held out unless that is asked for.
    return Patch(open=plotted | {"view": "grow", "model": UPLOADED, "columns": "all", "test": "0"})
