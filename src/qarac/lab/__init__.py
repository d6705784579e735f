"""The laboratory: data sets, torch modules, training and evaluation. The product never imports it."""
