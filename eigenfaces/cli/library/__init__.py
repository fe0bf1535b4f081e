"""``eigenfaces library``."""

from typing import Any

import typer
from typer.core import TyperGroup

from eigenfaces.base.advice import Advice
from eigenfaces.base.errors import ModelError
from eigenfaces.cli.library import finding, scanning, sorting, tags


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except ModelError as error:  # the usual advice is --model, which these commands lack
            advice = "Set EIGENFACES_MODEL to where it is, or to shipped."
            raise ModelError(str(error).replace(Advice.FIND_MODEL, advice)) from error


app = typer.Typer(
    cls=_Commands, help="Sort the faces in your photos, and find people.", no_args_is_help=True
)

app.command()(scanning.scan)
app.command()(sorting.groups)
app.command()(sorting.name)
app.command()(sorting.review)
app.command()(sorting.reject)
app.command()(sorting.ignore)
app.command()(finding.find)
app.command()(finding.register)
app.command()(tags.import_tags)
app.command()(tags.export_tags)
app.command()(scanning.status)
app.command()(scanning.forget)
