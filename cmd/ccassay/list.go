package main

import "github.com/spf13/cobra"

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{Use: "list", Hidden: true}
}
