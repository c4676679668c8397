package buntest

// Assistant is a small program with one of each thing that the lists, the checks and the diff look for.
// The later one has another gate, another default, a tool fewer, a reworded prompt, another salt and no allowlist.
func Assistant(version string, later bool) Image {
	const client, zod, toolName Variable = 0, 1, 2
	const readGate, logEvent, describeTool, makeCommand, nothing, pickTTL, hash = 1, 2, 3, 4, 5, 6, 7
	const hooks, allowlist, indices Constant = 0, 1, 2
	type all = []Expression
	gate := func(name string, fallback Expression) Expression { return Call{readGate, all{Literal(name), fallback}} }
	field := func(kind, description string) Expression {
		return MethodCall{MethodCall{zod, kind, nil}, "describe", all{Literal(description)}}
	}
	shape := func(fields Object) Expression { return MethodCall{zod, "object", all{fields}} }
	tool := func(name, schema Expression, more Object) Expression {
		more["name"], more["inputSchema"], more["mapToolResultToToolResultBlockParam"] = name, schema, Closure{Function: nothing}
		return more
	}
	input, permissions := Object{"nail": field("string", "Which nail to hit")}, Object{"allow": field("array", "Rules that allow a tool")}
	start := all{
		Assign{toolName, Literal("Hammer")},
		gate("tengu_quiet_start", Boolean(later)), gate("tengu_retry_limit", Number(1500)),
		Call{logEvent, all{Literal("tengu_started")}}, Env("MAX_THINKING_TOKENS"),
		Call{makeCommand, all{Literal("tidy")}}, Object{"name": Literal("clear"), "type": Literal("local"), "description": Literal("Forget the conversation")},
		Object{"hooks": hooks},
	}
	if later {
		input["force"], permissions["deny"] = field("number", "How hard to hit it"), field("array", "Rules that refuse a tool")
		start = append(start, gate("tengu_new_paint", Literal("blue")))
	} else {
		start = append(start, tool(Literal("Chisel"), shape(Object{"depth": field("number", "How deep to cut")}), Object{}))
	}
	start = append(start,
		tool(toolName, shape(input), Object{"prompt": Closure{Function: describeTool}}),
		Object{"cleanupPeriodDays": field("number", "Days to keep a chat"), "apiKeyHelper": field("string", "A script that prints the key"), "permissions": shape(permissions)},
	)
	advice := choose(later, "Ask the user before you hit a nail that is bent, and do not pull it out.", "Tell the user when a nail is bent, and do not pull it out.")
	return Image{
		Literals: []string{"PreToolUse", "PostToolUse", "Stop", "repl_main_thread*", "sdk", "x-anthropic-billing-header:"},
		Arrays:   []Array{hooks: Strings("PreToolUse", "PostToolUse", "Stop"), allowlist: Strings("repl_main_thread*", "sdk"), indices: Ints(4, 7, choose[int32](later, 19, 20))},
		Functions: []Function{
			{Body: start},
			readGate: {Body: all{MethodCall{client, "getFeatureValue", all{Parameter(0), Parameter(1)}}}},
			logEvent: {Body: all{MethodCall{client, "logEvent", all{Parameter(0)}}}},
			describeTool: {Body: all{Concat{
				Literal("Use this tool, which is called "), toolName, Literal(", to drive a nail into the wood that is in "), Parameter(0),
				Literal(". It is the only tool that you have for this job, and it works on one nail at a time. " + advice),
			}}},
			makeCommand: {Body: all{Object{"name": Parameter(0), "type": Literal("prompt"), "description": Literal("Made by a factory")}}},
			nothing:     {Body: all{Number(0)}},
			pickTTL: {Method: "pickTTL", Body: all{
				Equals{Get{Parameter(0), "source"}, "side_question"},
				gate("tengu_prompt_cache_1h_config", Object{"allowlist": choose[Expression](later, List{}, allowlist)}),
			}},
			hash: {Body: all{MethodCall{MethodCall{client, "createHash", all{Literal("sha256")}}, "update", all{Concat{
				Literal(choose(later, "0a1b2c3d4e5f", "59cf53e54c78")), MethodCall{indices, "map", all{Parameter(0)}}, Literal(version),
			}}}}},
		},
	}
}
