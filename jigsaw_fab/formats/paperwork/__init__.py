"""What a shop sends with an order, as PDF."""
