"""Scores how-to steps. The labels are model-labelled stand-ins for the paper's, which aren't available."""
