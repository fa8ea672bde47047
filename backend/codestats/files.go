package codestats

import (
	"path"
	"slices"
	"strings"
)

// role is what a file's lines count as. docs/history.md sums these rules up, and links here for the lists.
type role int

const (
	leftOut role = iota
	code
	tests
)

const (
	sourceExtensions = "asm astro bash bat bats c cc cjs clj cljc cljs cmd cpp cr cs css cts cu cxx dart el elm erl ex exs f90 fish fs go gradle " +
		"graphql groovy h hh hpp hrl hs htm html hxx java jl js jsx kt kts less lisp lua m mjs ml mli mm mts nim nix php pl pm proto ps1 " +
		"py pyi pyx r rb rkt rs s sass scala scm scss sh sol sql svelte swift tcl tf ts tsx v vb vue zig zsh"
	foreignFolders   = "vendor vendored third_party third-party thirdparty node_modules bower_components pods site-packages .venv venv .yarn dist generated __generated__"
	generatedEndings = ".min .bundle .pb .pb.gw _pb _pb2 _pb2_grpc .gen _gen .generated _generated .g .freezed .designer"
	testFolders      = "test tests __tests__ __mocks__ spec e2e testdata fixtures cypress androidtest"
	testEndings      = "_test _tests _unittest _spec .test .spec .cy -test"
	testStems        = "test tests conftest"
	// These are told by their capital, so that Contest.java is code.
	testClassEndings = "Test Tests"
)

var (
	isSource, isForeignFolder = oneOf(sourceExtensions), oneOf(foreignFolders)
	isTestFolder, isTestStem  = oneOf(testFolders), oneOf(testStems)
)

func oneOf(words string) func(string) bool {
	return func(word string) bool {
		for each := range strings.SplitSeq(words, " ") {
			if each == word {
				return true
			}
		}
		return false
	}
}

func endsWithOneOf(text, endings string) bool {
	return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(text, ending) })
}

func roleOf(file string) role {
	extension := path.Ext(file)
	cased := strings.TrimSuffix(path.Base(file), extension)
	stem, folders := strings.ToLower(cased), strings.Split(strings.ToLower(path.Dir(file)), "/")
	extension = strings.ToLower(strings.TrimPrefix(extension, "."))
	switch {
	case !isSource(extension), slices.ContainsFunc(folders, isForeignFolder), endsWithOneOf(stem, generatedEndings):
		return leftOut
	case slices.ContainsFunc(folders, func(folder string) bool { return isTestFolder(folder) || strings.HasSuffix(folder, ".tests") }),
		isTestStem(stem), strings.HasPrefix(stem, "test_"), endsWithOneOf(stem, testEndings), endsWithOneOf(cased, testClassEndings), extension == "bats":
		return tests
	}
	return code
}
