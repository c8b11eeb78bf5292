// Captures if it can, and otherwise runs as far from the opponent as one step allows.
const http = require("http");

let me, size, visited;

const parse = (text) => text.split("|").map(Number);
const distance = (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]));

function choose(opponent) {
  if (distance(me, opponent) === 1) return opponent;
  const moves = [];
  for (let x = Math.max(me[0] - 1, 1); x <= Math.min(me[0] + 1, size); x++) {
    for (let y = Math.max(me[1] - 1, 1); y <= Math.min(me[1] + 1, size); y++) {
      if (!visited.has(`${x}|${y}`)) moves.push([x, y]);
    }
  }
  return moves.sort((a, b) => distance(b, opponent) - distance(a, opponent))[0];
}

http.createServer((request, response) => {
  const { pathname, searchParams: query } = new URL(request.url, "http://localhost");
  let reply = { ok: true };
  if (pathname === "/start") {
    me = parse(query.get("y"));
    size = Number(query.get("g"));
    visited = new Set([query.get("y"), query.get("o")]);
  } else if (pathname === "/play") {
    visited.add(query.get("m"));
    me = choose(parse(query.get("m")));
    visited.add(me.join("|"));
    reply = { m: me.join("|") };
  }
  response.writeHead(200, { "Content-Type": "application/json" });
  response.end(JSON.stringify(reply));
}).listen(process.env.PORT || 8080, "localhost");
