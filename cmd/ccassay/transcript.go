package main

import "github.com/spf13/cobra"

func (a *app) transcriptCommand() *cobra.Command {
	return &cobra.Command{Use: "transcript", Hidden: true}
}
