version: "2"

run:
  allow-parallel-runners: true
  build-tags: [installed]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [belay/]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits # `belay hook` pays for every init, many times a minute
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - usestdlibvars
    - wastedassign

  exclusions:
    presets: [std-error-handling]

  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005 would forbid errors that start with a name, such as "Claude Code is not signed in".
      checks: [all, -ST1000, -ST1005]

    # Imports point one way. Each layer's rule names the layer's packages under `deny`, and under `files` the folders
    # that may import them. A package that no rule names is a foundation. Tests may import any layer.
    depguard:
      rules:
        ways-in:
          files: ["**/backend/**", "!$test", "!**/backend/{cli,api,mcp,daemon,demo}/**"]
          allow: [belay/backend/api/wire$, belay/backend/api/local$]
          list-mode: lax
          deny:
            - { pkg: belay/backend/cli$, desc: &up "imports point down; word goes back up as events" }
            - { pkg: belay/backend/cli/, desc: *up }
            - { pkg: belay/backend/api, desc: *up }
            - { pkg: belay/backend/mcp, desc: *up }
            - { pkg: belay/backend/daemon, desc: *up }
            - { pkg: belay/backend/demo, desc: *up }
        cards:
          files:
            [
              "**/backend/**",
              "!$test",
              "!**/backend/{cli,api,mcp,daemon,demo,card,team,memory,codestats,share,audit}/**",
            ]
          deny:
            - { pkg: belay/backend/card, desc: *up }
            - { pkg: belay/backend/team, desc: *up }
            - { pkg: belay/backend/memory, desc: *up }
            - { pkg: belay/backend/codestats, desc: *up }
            - { pkg: belay/backend/audit, desc: *up }
            - { pkg: belay/backend/share, desc: *up }
        handoffs:
          files:
            - "**/backend/**"
            - "!$test"
            - "!**/backend/{cli,api,mcp,daemon,demo,card,team,memory,codestats,share,audit,handoff,land}/**"
          deny:
            - { pkg: belay/backend/handoff, desc: *up }
            - { pkg: belay/backend/land, desc: *up }
        mail:
          files:
            - "**/backend/**"
            - "!$test"
            - "!**/backend/{cli,api,mcp,daemon,demo,card,team,memory,codestats,share,audit,handoff,land,mail,schedule,changes}/**"
          deny:
            - { pkg: belay/backend/mail, desc: *up }
            - { pkg: belay/backend/schedule, desc: *up }
            - { pkg: belay/backend/changes, desc: *up }
        agents:
          files:
            - "**/backend/**"
            - "!$test"
            - "!**/backend/{cli,api,mcp,daemon,demo,card,team,memory,codestats,share,audit,handoff,land,mail,schedule,changes,agent}/**"
          deny:
            - { pkg: belay/backend/agent, desc: *up }
        services:
          files:
            - "**/backend/**"
            - "!$test"
            - "!**/backend/{cli,api,mcp,daemon,demo,card,team,memory,codestats,share,audit,handoff,land,mail,schedule,changes,agent}/**"
            - "!**/backend/{login,usage,terminal,worktree,headless,history,conversation,tokens,harness,notify}/**"
          deny:
            - { pkg: belay/backend/login, desc: *up }
            - { pkg: belay/backend/usage, desc: *up }
            - { pkg: belay/backend/terminal, desc: *up }
            - { pkg: belay/backend/worktree, desc: *up }
            - { pkg: belay/backend/headless, desc: *up }
            - { pkg: belay/backend/history, desc: *up }
            - { pkg: belay/backend/conversation, desc: *up }
            - { pkg: belay/backend/tokens, desc: *up }
            - { pkg: belay/backend/harness, desc: *up }
            - { pkg: belay/backend/notify, desc: *up }
        clients:
          # The terminal is left out: a holder runs for days and knows nothing of any client.
          files:
            - "**/backend/**"
            - "!$test"
            - "!**/backend/{cli,api,mcp,daemon,demo,card,team,memory,codestats,share,audit,handoff,land,mail,schedule,changes,agent}/**"
            - "!**/backend/{login,usage,worktree,headless,history,conversation,tokens,harness,notify,client}/**"
          deny:
            - { pkg: belay/backend/client, desc: *up }

        concrete-clients:
          files: ["**/backend/**", "!$test", "!**/backend/client/clients/**"]
          deny:
            - { pkg: belay/backend/client/claude, desc: &registry "ask the registry, backend/client/clients" }
            - { pkg: belay/backend/client/codex, desc: *registry }
            - { pkg: belay/backend/client/gemini, desc: *registry }
            - { pkg: belay/backend/client/pi, desc: *registry }
            - { pkg: belay/backend/client/agy, desc: *registry }
            - { pkg: belay/backend/client/grok, desc: *registry }
            - { pkg: belay/backend/client/copilot, desc: *registry }
            - { pkg: belay/backend/client/custom, desc: *registry }
        fixtures:
          files: ["**/backend/**", "!$test", "!**/backend/demo/**"]
          deny:
            - { pkg: belay/fixtures, desc: only tests and the demo use fixtures }
        api-clients:
          files: ["**/app/{tray,desktop}/**", "!$test"]
          list-mode: lax
          allow:
            - belay/backend/api/local$
            - belay/backend/api/wire$
            - belay/backend/clock$
            - belay/backend/desktop$
            - belay/backend/environ$
            - belay/backend/files$
            - belay/backend/home$
            - belay/backend/logfile$
            - belay/backend/plain$
            - belay/backend/version$
          deny:
            - { pkg: belay/backend, desc: the tray and the window are only clients of the API }
        tray:
          files: ["$all", "!**/app/tray/**"]
          deny:
            - { pkg: fyne.io/systray, desc: only app/tray draws the tray }
            - { pkg: github.com/gen2brain/beeep, desc: raise an attention item; app/tray notifies }
        window:
          files: ["$all", "!**/app/desktop/**"]
          deny:
            - { pkg: github.com/wailsapp, desc: only app/desktop links Wails }
