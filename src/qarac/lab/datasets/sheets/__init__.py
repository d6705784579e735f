"""Made-up business sheets, and questions about them whose answers are known."""
