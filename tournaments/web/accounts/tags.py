from django import template

from tournaments.services.backups import second_folder
from tournaments.services.backups.automatic_backups import scheduler

register = template.Library()


@register.simple_tag
def backup_failure() -> str:
    """Why the automatic backups are not reaching the data folder, or else the second folder."""
    second = second_folder.current()
    return scheduler.failure or (second.failure if second else "")
