package keycloak

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
)

func tlsConfig(config Config) (*tls.Config, error) {
	settings := &tls.Config{MinVersion: tls.VersionTLS12, ClientSessionCache: tls.NewLRUClientSessionCache(1)}
	if config.CAFile != "" {
		pem, err := os.ReadFile(config.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--ca-file: %w", err)
		}
		if settings.RootCAs, err = x509.SystemCertPool(); err != nil {
			settings.RootCAs = x509.NewCertPool()
		}
		if !settings.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--ca-file: %s holds no PEM certificate", config.CAFile)
		}
	}
	if config.CertFile != "" || config.KeyFile != "" {
		pair, err := tls.LoadX509KeyPair(config.CertFile, cmp.Or(config.KeyFile, config.CertFile))
		if err != nil {
			return nil, fmt.Errorf("--cert-file and --key-file must name a PEM certificate and its key: %w", err)
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	return settings, nil
}

// explainTLS returns a failed handshake as an error with its remedy, and nil for any other error.
func explainTLS(err error) error {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("the server's certificate is not trusted: give the certificate of its CA with --ca-file (%w)", err)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the server's certificate is not valid: check --url, and --ca-file for a private CA (%w)", err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return fmt.Errorf("the server does not speak TLS: check the scheme and port of --url (%w)", err)
	}
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" {
		return fmt.Errorf("the server refused the TLS handshake: if it wants a client certificate, give --cert-file and --key-file (%w)", err)
	}
	return nil
}
