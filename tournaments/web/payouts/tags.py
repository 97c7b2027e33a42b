from django import template

from tournaments.web.payouts.presenters.event_details import agreed_payouts, expected_prizes
from tournaments.web.payouts.presenters.ticket_prizes import ticket_prizes_to_settle

register = template.Library()
register.simple_tag(agreed_payouts)
register.simple_tag(expected_prizes)
register.simple_tag(ticket_prizes_to_settle)
