"""Self-signed certificates for mock bots."""
import ssl
import subprocess


def self_signed(path, name="IP:127.0.0.1"):
    """Writes a certificate and its key to `path`, and returns a server's context for them."""
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2", "-subj",
                    f"/CN={path.stem}", "-addext", f"subjectAltName={name}", "-keyout", path,
                    "-out", path], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context
