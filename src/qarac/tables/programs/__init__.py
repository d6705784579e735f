"""The programs that a question may mean, and the model that ranks them."""
