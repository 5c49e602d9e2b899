package secrets

import (
	"slices"
	"strings"
)

// secrecy is how much a name gives away about its value.
type secrecy int

const (
	public      secrecy = iota
	ifRandom            // "key": a credential only if it looks generated
	unlessName          // "pullSecret": the name of a Secret, if it can be one
	unlessPlain         // "secret": a credential, or the name of a Secret
	credential          // "token": a credential, though errors speak of one too
	password
)

// stems are in every name that is not public.
var stems = strings.Fields("pass pw secret token key auth cred cookie _pat sig= signature dockerc")

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// switches open the name of a setting that is on or off: --no-password.
	switches = setOf("no ask enable disable use skip allow has is automount")
	// descriptors make a name tell of a credential, not hold one: PASSWORD_FILE, secretName.
	descriptors = setOf(`file files filename path dir directory location mount volume name names namespace ref refs selector
		url uri endpoint address addr port id ids uid type types kind mode method methods policy provider backend class store
		source strategy format encryption encoding algorithm scheme header field prefix suffix label annotation env var stdin prompt
		ttl expiration expiry expires lifetime age timeout interval period duration seconds minutes hours days time timestamp
		length size count limit min max version revision checksum digest fingerprint enabled disabled required
		audience audiences issuer scope scopes realm region arn usage usages status reason message error
		conf yaml yml json xml toml ini properties sh py js go html crt pub`)
	// owners say whose password it is. After any other word they tell of it: TOKEN_SERVER.
	owners = setOf("user username host server service account role hash")
	// variants tell one credential from the next: API_KEY_PROD.
	variants = setOf("v b base prod production dev test stage staging old new current previous primary secondary string plain raw")

	secretKinds  = setOf("client jwt app api session signing shared hmac cookie consumer oauth webhook access encryption")
	secretNames  = setOf("tls pull existing cert certs certificate ca")
	secretTopics = setOf("password credentials token config")
	keyKinds     = setOf(`api access private account encryption encrypt license licence signing master auth client shared app
		application ssh storage session hmac unseal recovery subscription admin root gossip routing integration`)
	otherPasses = setOf("proxy fastcgi uwsgi grpc first second single multi by com sur tres over under encom")
)

// secrecyOf goes by the words of a name, wherever they stand in it.
func secrecyOf(name string) secrecy {
	if !hints.anyIn(name) && !strings.EqualFold(name, "sig") {
		return public
	}
	domain, name, _ := cutLast(name, "/")
	words := wordsOf(make([]string, 0, 8), name)
	if len(words) == 0 || switches[words[0]] || strings.Contains(domain, "checksum") {
		return public
	}
	isVariable := !strings.ContainsFunc(name, isLower)
	level, before := public, ""
	for i, word := range words {
		if own := secrecyOfWord(word, before, isVariable, i == len(words)-1); own != public {
			level = own
		} else if level != public {
			level = level.followedBy(word, before, isVariable)
		}
		before = word
	}
	return level
}

func secrecyOfWord(word, before string, isVariable, isLast bool) secrecy {
	// A variable's value is seldom the name of an object.
	ambiguous := unlessPlain
	if isVariable {
		ambiguous = credential
	}
	switch {
	case isPasswordWord(word, before):
		return password
	case word == "key" || word == "keys":
		return secrecyOfKey(before, ambiguous)
	case strings.HasSuffix(word, "secret"):
		return secrecyOfSecret(before+strings.TrimSuffix(word, "secret"), ambiguous)
	case strings.HasSuffix(word, "token") && slices.Contains([]string{"page", "continue", "continuation", "next"}, before):
		return public
	case word == "token" && before == "cluster": // etcd's is the name of its cluster
		return unlessPlain
	case strings.HasSuffix(word, "token"), word == "creds", word == "dockerconfigjson", word == "dockercfg":
		return credential
	case strings.HasSuffix(word, "key") && (keyKinds[strings.TrimSuffix(word, "key")] || word == "secretkey"):
		return credential
	case word == "credential", word == "credentials", word == "pat", word == "auth" && isLast:
		return ambiguous
	case isLast && (word == "authorization" || word == "cookie"):
		return credential
	case word == "secrets" && secretNames[before]:
		return unlessName
	case word == "tokens", word == "secrets", isLast && (word == "sig" || word == "signature"):
		return unlessPlain
	case word == "auth":
		return ifRandom
	}
	return public
}

func isPasswordWord(word, before string) bool {
	if start, isPass := strings.CutSuffix(word, "pass"); isPass {
		return !otherPasses[start] && (start != "" || !otherPasses[before])
	}
	if word == "nopasswd" { // of sudo
		return false
	}
	word = strings.TrimSuffix(word, "s")
	return word == "pw" || word == "rootpw" || word == "bindpw" || word == "masterauth" ||
		slices.ContainsFunc([]string{"password", "passwd", "passphrase", "passcode", "pwd"}, func(end string) bool {
			return strings.HasSuffix(word, end)
		})
}

func secrecyOfKey(before string, ambiguous secrecy) secrecy {
	switch {
	case before == "public" || before == "pub" || before == "host" || before == "authorized":
		return public
	case keyKinds[before]:
		return credential
	case before == "secret":
		return ambiguous
	case before != "" && ambiguous == credential, before == "password", before == "token":
		return unlessPlain
	}
	return ifRandom
}

func secrecyOfSecret(before string, ambiguous secrecy) secrecy {
	switch {
	case secretKinds[before]:
		return credential
	case secretNames[before]:
		return unlessName
	case secretTopics[before]:
		return unlessPlain
	}
	return ambiguous
}

// followedBy returns the secrecy of a name after one more word, which by itself names no credential.
func (s secrecy) followedBy(word, before string, isVariable bool) secrecy {
	switch {
	case before == "secret" && word == "id": // Vault's AppRole
		return unlessPlain
	case descriptors[word], owners[word] && s != password:
		return public
	case (s == unlessPlain || s == unlessName) && (word == "value" || word == "data"):
		return credential
	case s == password, s == ifRandom, isVariable, variants[word], word == "value", word == "data":
		return s
	case s == credential:
		return unlessPlain
	}
	return ifRandom
}

// wordsOf appends the words of a name in snake, kebab or camel case, in lower case. Digits part words.
func wordsOf(words []string, name string) []string {
	lower, start := lowerASCII(name), 0
	for i := 0; i <= len(name); i++ {
		if i == start && name != lower {
			i += lengthOfOneWord(lower[i:])
		}
		isLetter := i < len(name) && isLower(rune(lower[i]))
		opensWord := isLetter && i > 0 && isUpper(rune(name[i])) &&
			(isLower(rune(name[i-1])) || i+1 < len(name) && isLower(rune(name[i+1])))
		if (!isLetter || opensWord) && i > start {
			words = append(words, lower[start:i])
		}
		if !isLetter {
			start = i + 1
		} else if opensWord {
			start = i
		}
	}
	return words
}

// unsplit are words that no capital within them parts: a header's name may be written ToKeN.
var unsplit = setOf("token key apikey secret password passwd passphrase authorization cookie credentials")

// lengthOfOneWord returns that of the letters that open the text, if they are one of [unsplit] or a kind of key, or else 0.
func lengthOfOneWord(text string) int {
	length := len(text) - len(strings.TrimLeftFunc(text, isLower))
	if word := text[:length]; !unsplit[word] && !keyKinds[word] {
		return 0
	}
	return length
}

func isLower(c rune) bool { return 'a' <= c && c <= 'z' }
func isUpper(c rune) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// lowerASCII keeps every byte at its offset, which [strings.ToLower] does not.
func lowerASCII(text string) string {
	if !strings.ContainsFunc(text, isUpper) {
		return text
	}
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(rune(c)) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
