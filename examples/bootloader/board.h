// What a board's own package would give.

void print(const char *text);
