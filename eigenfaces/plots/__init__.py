"""Pictures of what a model has learnt, and of why it answers as it does."""
