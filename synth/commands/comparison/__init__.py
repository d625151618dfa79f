"""`compare`: strategies side by side on one trick."""
