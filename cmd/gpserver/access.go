package main

import (
	"errors"
	"fmt"
	"net"
	"os"

	"gpserver/internal/api"
)

// keys returns the API keys. It refuses settings that would leave the server open by mistake.
func (s *settings) keys() (api.Keys, error) {
	text := s.APIKeys
	if s.APIKeysFile != "" {
		content, err := os.ReadFile(s.APIKeysFile)
		if err != nil {
			return nil, fmt.Errorf("--api-keys-file: %w", err)
		}
		text = string(content) + "\n" + text
	}
	keys, err := api.ParseKeys(text)
	if err != nil {
		return nil, err
	}
	if _, _, err := net.SplitHostPort(s.Listen); err != nil {
		return nil, fmt.Errorf("--listen must be HOST:PORT, as 127.0.0.1:8080 is: %w", err)
	}
	switch {
	case len(keys) > 0 && s.NoAuth:
		return nil, errors.New("--no-auth contradicts the API keys; give one or the other")
	case len(keys) == 0 && text != "":
		return nil, errors.New("--api-keys or --api-keys-file is given, but holds no key")
	case len(keys) == 0 && !s.NoAuth && !api.IsLoopback(s.Listen):
		return nil, fmt.Errorf("other machines can reach %s: set --api-keys (GPSERVER_API_KEYS), or --no-auth to let anyone in", s.Listen)
	}
	return keys, nil
}
