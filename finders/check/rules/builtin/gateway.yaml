# What a gateway may refuse, or pay for, when Claude Code is upgraded. Each rule holds the
# first request of a release against that of a baseline, the release that works for you now:
#
#   ccassay check latest --baseline 2.1.337 --probe --rules gateway
#
# To make a set of your own, start from a copy: ccassay rules show gateway > ours.yaml
---
id: gateway/model
fault: The default model is another one.
who: Those who name no model, behind a gateway that routes, allows or prices requests by model.
cost: Each request fails until the gateway knows the model. Its price may differ, and each conversation's cache starts again.
workaround: Add the model to the gateway, or name the old one in ANTHROPIC_MODEL.
affected_when:
  change: {part: model}
examples:
  affected: [2.1.358 against 2.1.337]
  clear: [2.1.358 against 2.1.357]
---
id: gateway/beta
fault: A new beta is asked for.
who: Those whose gateway or provider accepts only the betas that it knows.
cost: The request is refused or, if only the beta is stripped, so are the fields that need it.
workaround: Pass the beta on, or try CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS=1 with --env.
affected_when:
  change: {part: beta, change: added}
examples:
  affected: [2.1.200 against 2.1.113]
  clear: [2.1.358 against 2.1.337]
---
id: gateway/header
fault: A new HTTP header is sent.
who: Those whose gateway or firewall allows only listed headers, or signs or logs all of them.
cost: The request is refused, or the header is dropped along with what it is for.
workaround: Allow the header.
affected_when:
  change: {part: header, change: added}
examples:
  affected: [2.1.113 against 2.1.84]
  clear: [2.1.358 against 2.1.337]
---
id: gateway/field
fault: The request's body has a new field.
who: Those whose gateway validates the body, reads its metadata, or translates it for another API.
cost: The request is refused, or the field is dropped along with what it is for.
workaround: Pass the field on, or try CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS=1 with --env.
affected_when:
  change: {part: field, change: added}
examples:
  affected: [2.1.358 against 2.1.337]
  clear: [2.1.358 against 2.1.357]
---
id: gateway/role
fault: A message has a new role.
who: Those whose gateway or model takes only user and assistant messages.
cost: The request is refused, or the message is moved or dropped, which can break the prompt cache.
workaround: Pass messages of that role on where they stand, or stay on the baseline.
affected_when:
  change: {part: role, change: added}
examples:
  affected: [2.1.200 against 2.1.113]
  clear: [2.1.358 against 2.1.337]
---
id: gateway/block-type
fault: A content block has a new type.
who: Those whose gateway validates messages, or translates them for another API.
cost: The request is refused, or the block is dropped.
workaround: Pass blocks of that type on, or stay on the baseline.
affected_when:
  change: {part: block_type, change: added}
examples:
  clear: [2.1.200 against 2.1.113, 2.1.358 against 2.1.337]
---
id: gateway/tool-type
fault: A tool has a new type.
who: Those whose gateway or provider knows only tools that are defined by a schema.
cost: The request is refused, or the tool is dropped.
workaround: Pass tools of that type on, or stay on the baseline.
affected_when:
  change: {part: tool_type, change: added}
examples:
  clear: [2.1.200 against 2.1.113, 2.1.358 against 2.1.337]
---
id: gateway/schema-keyword
fault: A tool's input schema uses a new keyword.
who: Those whose gateway sends tools to a model that takes only a part of JSON Schema.
cost: Each request that offers the tool is refused.
workaround: Have the gateway strip the keyword, or deny the tool that uses it.
affected_when:
  change: {part: schema_keyword, change: added}
examples:
  affected: [2.1.200 against 2.1.113]
  clear: [2.1.358 against 2.1.337]
---
id: gateway/growth
fault: The first request is over 5% larger.
who: Everyone who pays by the token, and most of all where the gateway has no prompt cache.
cost: The added part is written to the cache in each conversation and read in each request. Without a cache it is paid in full each time.
workaround: See what grew with ccassay diff BASELINE RELEASE --probe. If it is the tools, try ENABLE_TOOL_SEARCH=true with --env.
affected_when:
  growth: 5%
examples:
  affected: [2.1.113 against 2.1.84]
  clear: [2.1.358 against 2.1.337]
