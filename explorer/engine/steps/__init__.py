"""What each method says as it works: a sentence a decision, with the numbers behind it."""
