using Xunit;

namespace Ratings.Tests;

public class RatingTests
{
    [Theory]
    [InlineData(2, "low")]
    [InlineData(6, "middle")]
    [InlineData(9, "high")]
    public void Sorts_a_rating_into_its_band(int rating, string band)
    {
        Assert.Equal(band, Rating.Band(rating));
    }
}
