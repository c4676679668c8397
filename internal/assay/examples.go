package assay

import (
	"context"
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/check/rules"
	"ccassay/internal/library"
	"ccassay/internal/quote"
)

// RuleTest is the result of rules test.
type RuleTest struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	// Outcome is affected if an example is contradicted, and else inconclusive if one is open or a rule has none.
	Outcome check.Outcome `json:"outcome"`
	// Probed says whether the releases were to be run.
	Probed          bool                       `json:"probed"`
	Examples        finders.List[TriedExample] `json:"examples"`
	WithoutExamples finders.List[string]       `json:"without_examples"`
}

// TriedExample is an example, and what its rule made of it.
type TriedExample struct {
	Check string `json:"check"`
	rules.Example
	Finding finders.Finding `json:"finding"`
	// Command shows the finding again.
	Command string `json:"command"`
}

// Passed reports whether the rule gave the verdict that its author expects.
func (t TriedExample) Passed() bool { return t.Finding.Verdict == t.Expected }

// Passed counts the examples that did.
func (t RuleTest) Passed() int {
	return len(slices.DeleteFunc(slices.Clone(t.Examples), func(tried TriedExample) bool { return !tried.Passed() }))
}

// TestRules tries each rule on its examples. The rules that share an example are judged together.
func (r Runner) TestRules(ctx context.Context, lib *library.Library, loaded []rules.Rule) (RuleTest, error) {
	type subject struct{ release, baseline string }
	test, reports := RuleTest{Outcome: check.Fine, Probed: r.Prober != nil}, map[subject]check.Report{}
	for _, rule := range loaded {
		if len(rule.Examples) == 0 {
			test.WithoutExamples = append(test.WithoutExamples, rule.ID)
		}
		for _, example := range rule.Examples {
			report, isKnown := reports[subject{example.Release, example.Baseline}]
			if !isKnown {
				var err error
				report, err = r.examineExample(ctx, lib, loaded, example)
				if err != nil {
					return test, err
				}
				reports[subject{example.Release, example.Baseline}] = report
			}
			test.add(rule, example, report, r.Flags())
		}
	}
	if test.WithoutExamples != nil && test.Outcome == check.Fine {
		test.Outcome = check.Inconclusive
	}
	return test, nil
}

func (r Runner) examineExample(ctx context.Context, lib *library.Library, loaded []rules.Rule, example rules.Example) (report check.Report, err error) {
	isAlike := func(other rules.Example) bool {
		return other.Release == example.Release && other.Baseline == example.Baseline
	}
	sharing := slices.DeleteFunc(slices.Clone(loaded), func(rule rules.Rule) bool { return !slices.ContainsFunc(rule.Examples, isAlike) })
	err = Examiner{Checks: rules.Checks(sharing), Runner: r}.Against(ctx, lib, example.Baseline, func(e Examiner, _ *check.Report) error {
		return With(ctx, lib, example.Release, func(subject Subject) (err error) {
			report, err = e.Examine(ctx, subject)
			return err
		})
	})
	return report, err
}

func (t *RuleTest) add(rule rules.Rule, example rules.Example, report check.Report, flags []string) {
	if !slices.Contains(t.Releases, report.Release) {
		t.Releases = append(t.Releases, report.Release)
	}
	if example.Baseline != "" {
		flags = append(flags, "--baseline", example.Baseline)
	}
	tried := TriedExample{
		Check: rule.ID, Example: example,
		Finding: report.Findings[slices.IndexFunc(report.Findings, func(f finders.Finding) bool { return f.Check == rule.ID })],
		Command: quote.Command(append([]string{"check", example.Release, "--rules", rule.Source, "--only", rule.ID}, flags...)...),
	}
	t.Examples = append(t.Examples, tried)
	switch {
	case tried.Passed():
	case tried.Finding.Verdict.Decided():
		t.Outcome = check.Affected
	case t.Outcome == check.Fine:
		t.Outcome = check.Inconclusive
	}
}
