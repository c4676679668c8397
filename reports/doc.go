// Package reports lays out the results of the finders as documents. It decides nothing.
package reports
