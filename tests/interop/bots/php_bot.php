<?php
// Takes the first safe square it finds. Run it with: php -S localhost:8080 php_bot.php
// PHP forgets everything between requests, so the game is kept in a file.
$file = getenv('STATE_FILE') ?: 'game.json';
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);

function choose($game, $opponent)
{
    [$myX, $myY] = explode('|', $game['me']);
    [$theirX, $theirY] = explode('|', $opponent);
    $safe = $risky = [];
    foreach (range(max($myX - 1, 1), min($myX + 1, $game['size'])) as $x) {
        foreach (range(max($myY - 1, 1), min($myY + 1, $game['size'])) as $y) {
            if ("$x|$y" === $opponent) {
                return $opponent;
            } elseif (in_array("$x|$y", $game['visited'])) {
                continue;
            } elseif (abs($x - $theirX) > 1 || abs($y - $theirY) > 1) {
                $safe[] = "$x|$y";
            } else {
                $risky[] = "$x|$y";
            }
        }
    }
    return $safe[0] ?? $risky[0];
}

if ($path === '/play') {
    $game = json_decode(file_get_contents($file), true);
    $game['me'] = choose($game, $_GET['m']);
    array_push($game['visited'], $_GET['m'], $game['me']);
    file_put_contents($file, json_encode($game));
    echo json_encode(['m' => $game['me']]);
} else {
    if ($path === '/start') {
        $game = ['me' => $_GET['y'], 'size' => $_GET['g'], 'visited' => [$_GET['y'], $_GET['o']]];
        file_put_contents($file, json_encode($game));
    }
    echo json_encode(['ok' => true]);
}
