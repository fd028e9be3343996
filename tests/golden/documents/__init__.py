"""Each public function in these modules draws one golden document, which takes the function's name."""
