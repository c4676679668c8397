// Command publicregistry writes the address of the registry that npm uses here into a file,
// for linking into release archives. The file is empty if the address could hold a secret.
package main

import (
	"log"
	"os"

	"ccassay/internal/npm"
	"ccassay/internal/npm/npmrc"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: publicregistry FILE")
	}
	settings, err := npmrc.Load(npmrc.Inputs{Scope: npm.Scope, Environ: os.Environ()})
	if err != nil {
		log.Fatal(err)
	}
	address := settings.PublicAddress()
	if address == "" {
		log.Print("the archives get no registry: npm has none here, or its address could hold a secret")
	}
	if err := os.WriteFile(os.Args[1], []byte(address), 0o644); err != nil {
		log.Fatal(err)
	}
}
