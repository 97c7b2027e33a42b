"""The prize pool, the payout table and bounties."""
