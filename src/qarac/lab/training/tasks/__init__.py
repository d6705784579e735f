"""What each recipe trains: a task gives the training loop its module and its batches."""
