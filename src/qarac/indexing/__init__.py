"""From changes in folders to transactions in a store."""
