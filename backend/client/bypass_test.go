package client_test

import (
	"testing"

	"belay/backend/client"
	"belay/backend/fault"
)

func TestRefuseBypass(t *testing.T) {
	for _, args := range [][]string{
		{"--dangerously-skip-permissions"}, {"--Allow-Dangerously-Skip-Permissions=true"}, {"-dangerously-skip-permissions"},
		{"--permission-mode", "bypassPermissions"}, {"--permission-mode=BYPASSPERMISSIONS"}, {"\ufeffbypass_permissions\r\n"},
		{"--settings", `{"permissions": {"defaultMode": "bypassPermissions"}}`},
		{"--dangerously-bypass-approvals-and-sandbox"}, {"--dangerously-bypass-hook-trust"}, {"--full-auto"}, {"--approve-for-me"},
		{"-s", "danger-full-access"}, {"-sdanger-full-access"}, {"-s=danger-full-access"}, {"--not-so-yolo"},
		{"-c", `sandbox_mode = "danger-full-access"`}, {"--config=sandbox_mode='danger-full-access' # all"},
		{"-csandbox_mode=danger-full-access"}, {"-c", `profiles={a={sandbox_mode="danger-full-access",model="m"}}`},
		{"-c", `default_permissions=":danger-full-access"`}, {"-c", "approvals_reviewer=auto_review"}, {"-c", "bypass_hook_trust=true"},
		{"-y"}, {"-Y"}, {"--yolo"}, {"--approvalMode=yolo"}, {"--always-approve"}, {"--alwaysApprove"}, {"--", "--yolo"},
	} {
		if err := client.RefuseBypass(args); err == nil || fault.KindOf(err) != fault.Refused {
			t.Errorf("%q: got %v, want a refusal", args, err)
		}
	}
	for _, args := range [][]string{
		nil, {""}, {"--permission-mode", "auto"}, {"-s", "workspace-write"}, {"-c", "approval_policy=never"}, {"--model", "yolo-v8"},
		{"--append-system-prompt", "Never use --yolo or bypassPermissions here."}, {"--year", "y"}, {"--add-dir", "/srv/yolo"},
	} {
		if err := client.RefuseBypass(args); err != nil {
			t.Errorf("%q: %v", args, err)
		}
	}
}
