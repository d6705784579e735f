"""The one reading of English: words, sentences, numbers, amounts, dates and questions."""
