id: ours/context-switch
fault: The variable USE_API_CONTEXT_MANAGEMENT, which we set, is no longer read.
affected_when:
  not: {item: {kind: env, name: USE_API_CONTEXT_MANAGEMENT}}
examples: {clear: [2.1.337], affected: [2.1.358]}
