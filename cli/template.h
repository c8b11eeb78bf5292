/* Printing a file of cli/templates, with what the tables say in place of its marks. */
#pragma once

typedef struct {
    const char *mark;
    void (*print)(void);
} Filling;

/* The fillings come in the order of their marks, and one with no mark ends them. */
void template_print(const unsigned char *template, const Filling *fillings);
