from django import template

from tournaments.services.payout_deal import agreed_payouts

register = template.Library()
register.simple_tag(agreed_payouts)
