// Package finders holds what is asked of a program: marker counts, checks and
// inventories. A finder knows nothing of containers, downloads or output, never
// consults a version number, and answers unknown where it cannot tell.
package finders
