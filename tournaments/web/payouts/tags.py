from django import template

from tournaments.web.payouts.presenters.agreed_payouts import agreed_payouts

register = template.Library()
register.simple_tag(agreed_payouts)
