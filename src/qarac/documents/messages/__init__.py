"""What the readers of email share: decoding a body, telling it from what it quotes, and laying it out."""
