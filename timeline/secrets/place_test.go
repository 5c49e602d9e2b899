package secrets

import (
	"slices"
	"strings"
	"testing"
)

func TestIsSecret(t *testing.T) {
	for _, test := range []struct {
		kind, path, value string
		want              bool
	}{
		{"Secret", "data port", "ODA=", true},
		{"secret", "stringData port", "80", true},
		{"secret", "metadata name", "db", false},
		{"secret", "metadata annotations openshift.io/token-secret.value", "abc", true},
		{"secret", "metadata annotations openshift.io/token-secret.name", "builder-token-x7k2p", false},
		{"configmap", "data port", "80", false},
		{"configmap", "data DB_PASSWORD_PROD", "swordfish", true},
		{"configmap", "data password.conf", "minlen = 8", false},
		{"oauthclient", "secret", "swordfish", true},
		{"pod", "spec containers 0 env 2 value", "80", true},
		{"pod", "spec containers 0 env 2 PORT value", "80", false},
		{"pod", "spec containers 0 env API_KEY_2 value", "swordfish", true},
		{"pod", "spec containers 0 env ApI_KeY value", "swordfish", true},
		{"pod", "spec containers 0 env ToKeN value", "swordfish", true},
		{"pod", "spec containers 0 env ToKeN_FILE value", "swordfish", false},
		{"pod", "spec containers 0 env API_KEY value", "$(KEY)", false},
		{"pod", "spec containers 0 env STRIPE value", "q7XzP2mK9vRt4LwB", true},
		{"pod", "spec containers 0 env CLIENT_ID value", "q7XzP2mK9vRt4LwB", false},
		{"pod", "spec containers 0 env GOOGLE_APPLICATION_CREDENTIALS value", "/var/run/key.json", false},
		{"pod", "spec containers 0 args 1", "swordfish", true},
		{"pod", "spec volumes 0 secret secretName", "db1", false},
		{"helmrelease", "spec values secret", "db-credentials", false},
		{"helmrelease", "spec values secret", "vkq5b0bd-4f2a-bc11", true},
		{"helmrelease", "spec values clientSecret", "db-credentials", true},
		{"helmrelease", "spec values bypass", "all", false},
	} {
		if got := IsSecret(test.kind, strings.Fields(test.path), test.value); got != test.want {
			t.Errorf("%s, %s, %q: got %v", test.kind, test.path, test.value, got)
		}
	}
}

func TestSecretArgumentsAreThoseThatANeighbourGivesAway(t *testing.T) {
	got := SecretArguments([]string{"command"}, []string{"redis-cli", "-a", "pw", "--token=t", "-p", "6379"})
	if want := []bool{false, false, true, false, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheSameValueIsJudgedAnewAtAnotherPlace(t *testing.T) {
	const object = `{"data":{"a":"b"}}`
	for _, kind := range []string{"configmap", "secret", "configmap", "secret"} {
		if got := MaskJSON(kind, nil, object); (got != object) != (kind == "secret") {
			t.Errorf("a %s became %s", kind, got)
		}
	}
}
