// Package layout lays out the results that only the ccassay command has, as package reports does the public ones.
package layout
