"""Between nets and automata, both ways."""
