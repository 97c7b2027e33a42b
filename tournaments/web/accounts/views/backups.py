from pathlib import Path

from django.contrib import messages
from django.db import connection
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.rules.errors import RuleError
from tournaments.services.backups import backup_store, second_folder
from tournaments.services.backups.automatic_backups import INTERVAL_SECONDS, scheduler
from tournaments.services.core.roles import Duty
from tournaments.web.accounts.forms.backups import SecondFolderForm
from tournaments.web.core.access import needs


@needs(Duty.DIRECT)
@never_cache
def page(request: HttpRequest) -> HttpResponseBase:
    second = second_folder.current()
    form = SecondFolderForm(initial={"folder": second.named if second else ""})
    if "stop" in request.POST:
        second_folder.stop(request.user)
        messages.success(request, "No more backups go to a second folder. Those there are kept.")
        return redirect("backups")
    if "folder" in request.POST:
        form = SecondFolderForm(request.POST)
        if form.is_valid():
            try:
                second_folder.set_folder(request.user, form.cleaned_data["folder"])
            except RuleError as error:
                form.add_error("folder", error.detail)
            else:
                messages.success(request, "A backup was written there. Each new one will follow.")
                return redirect("backups")
    elif request.method == "POST":
        try:
            # In this same request, since the next may reach a server with another folder.
            return _download(backup_store.take_for_download(request.user))
        except RuleError as error:
            messages.error(request, error.detail)
    context = {
        "backups": backup_store.kept(),
        "folder": backup_store.folder(),
        "embedded": connection.vendor == "sqlite",
        "minutes": INTERVAL_SECONDS // 60,
        "failure": scheduler.failure,
        "second": second,
        "form": form,
    }
    return render(request, "accounts/backups.html", context)


@needs(Duty.DIRECT)
@never_cache
@require_safe
def file(request: HttpRequest, name: str) -> HttpResponseBase:
    for backup in backup_store.kept():
        if backup.path.name == name:
            return _download(backup.path)
    raise Http404


def _download(path: Path) -> FileResponse:
    return FileResponse(path.open("rb"), as_attachment=True, content_type="application/vnd.sqlite3")
