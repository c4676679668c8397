package finders

// Unknown is the reason why a question has no answer, as a clause such as "the build has no source".
// It is empty where there is an answer. It is a result to show, and never an error that ends a run.
type Unknown string
