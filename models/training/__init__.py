"""Training, export and evaluation. All but `plan` and `evaluation` need the train extra."""
