-- The passages that are waiting for the encoder. Most rows of a long table neither wait nor get a vector.
CREATE TABLE unencoded (passage BIGINT PRIMARY KEY REFERENCES passages ON DELETE CASCADE);
