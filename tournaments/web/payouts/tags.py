from django import template

from tournaments.web.payouts.presenters.event_details import agreed_payouts

register = template.Library()
register.simple_tag(agreed_payouts)
